"""What runs in a site's Web Worker. `start.py` is where the worker begins."""
