"""Company facts and XBRL filings to filed facts."""
