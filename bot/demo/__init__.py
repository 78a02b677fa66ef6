"""An invented server, for the demo, tests and benchmarks. None of its people, artists or songs is real."""
