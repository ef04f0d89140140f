"""The process of one crawl. `spiders.launch` starts it."""

from spiders.children import take_orders

orders = take_orders()
# Imported only now, so that the process ends with its parent from its first moment.
from spiders.crawler import run  # noqa: E402

run(orders)
