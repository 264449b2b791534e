package admin

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
)

// Key seals orders and their replies. It does not give the secret away, so it opens no link.
type Key [32]byte

// KeyOf returns the key of the servers that have this secret.
func KeyOf(secret string) Key {
	key, _ := hkdf.Key(sha256.New, []byte(secret), nil, "gopherwar operator", len(Key{})) // fails only for a huge length
	return Key(key)
}

// MarshalText writes the key in hex.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// UnmarshalText reads what MarshalText writes.
func (k *Key) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(k)) {
		return errors.New("a key has 64 hex digits")
	}
	_, err := hex.Decode(k[:], text)
	return err
}

// admits reports whether a token is the secret, or the key in hex.
func (k Key) admits(token string) bool {
	text, _ := k.MarshalText()
	derived := KeyOf(token)
	return subtle.ConstantTimeCompare(derived[:], k[:])|subtle.ConstantTimeCompare([]byte(token), text) == 1
}

// What a message is for is sealed in with it, so that a reply passes neither for an order nor for another's reply.
const forOrder = "order"

func (o order) forReplies() string { return "replies to " + o.ID }

var errOtherSecret = errors.New("it has another secret; give the server's with --secret-file or GOPHERWAR_SECRET")

func (k Key) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(k[:])                  // the length is right
	sealer, _ := cipher.NewGCMWithRandomNonce(block) // the block is AES
	return sealer
}

func (k Key) seal(purpose string, message any) []byte {
	return k.cipher().Seal(nil, nil, mustEncode(message), []byte(purpose))
}

func (k Key) open(purpose string, sealed []byte, message any) error {
	plain, err := k.cipher().Open(nil, nil, sealed, []byte(purpose))
	if err != nil {
		return errOtherSecret
	}
	return json.Unmarshal(plain, message)
}

func mustEncode(message any) []byte {
	encoded, err := json.Marshal(message)
	if err != nil {
		panic(err) // every message is plain data
	}
	return encoded
}
