"""One run of pytest, from the grader's side: starts its processes, relays their calls and collects the results."""
