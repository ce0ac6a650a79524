package limit

// BuildWork bounds the reading of one command's Dockerfiles and Compose files.
var BuildWork = declare("work on Dockerfiles and Compose files", 100_000, "operations for one command")
