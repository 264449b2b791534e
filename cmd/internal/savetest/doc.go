// Package savetest tests accounts and their records against real processes. It has only tests.
package savetest
