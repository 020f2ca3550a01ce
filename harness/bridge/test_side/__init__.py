"""The end of the bridge in the process that runs tests. It never believes what the other end sends."""
