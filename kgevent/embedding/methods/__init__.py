"""One file for each way to fit an encoder. To add one, list its class in `settings.METHODS`."""
