"""The archive, the ledger and the crawl's logs, and a build's inputs from them."""
