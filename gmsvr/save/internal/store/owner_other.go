//go:build !unix

package store

func giveToFolderOwner(string) error { return nil }
