"""The end of the bridge in the sandbox that holds the modules under test. Student code can change all of it."""
