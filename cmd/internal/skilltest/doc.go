// Package skilltest tests skills and items against the real program and its processes.
package skilltest
