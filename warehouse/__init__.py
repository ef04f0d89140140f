"""Records, stores, the method, and the DuckDB file built from them."""

import os

# The matrices are small, and NumPy's idle threads would spin on the cores that the build needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Pydantic would search every installed package for plugins at each start.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
