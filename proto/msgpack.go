package proto

import (
	"fmt"

	"github.com/hashicorp/go-msgpack/v2/codec"
)

// Numbers take their shortest form, as the page writes them.
// The limits keep what a hostile header can make the decoder allocate below a megabyte.
var msgpack = func() *codec.MsgpackHandle {
	h := &codec.MsgpackHandle{WriteExt: true, PositiveIntUnsigned: true}
	h.MaxInitLen, h.MaxDepth = 4096, 16
	return h
}()

// MapPacket returns a packet whose body is the struct or map v in MessagePack.
// It panics if v cannot be encoded or outgrows a packet, which is the caller's bug.
func MapPacket(t Type, v any) Packet {
	body := EncodeMap(v)
	if len(body) > MaxBody {
		panic(fmt.Sprintf("proto: a body of %d bytes for type %#x", len(body), t))
	}
	return Packet{t, body}
}

// EncodeMap returns the struct or map v in MessagePack. It panics if v's type cannot be encoded.
func EncodeMap(v any) (body []byte) {
	codec.NewEncoderBytes(&body, msgpack).MustEncode(v)
	return body
}

// DecodeMap reads a MessagePack map into the struct that v points to. Unknown keys are ignored,
// absent keys leave their fields as they are, and an empty body is an empty map. An error is a bad_packet.
func DecodeMap(body []byte, v any) error {
	if len(body) == 0 {
		return nil
	}
	// The library would also take nil or an array for a struct.
	if isMap := body[0]&0xF0 == 0x80 || body[0] == 0xDE || body[0] == 0xDF; !isMap {
		return Errorf(CodeBadPacket, "the body must be empty or a MessagePack map, but starts with byte %#02x", body[0])
	}
	decoder := codec.NewDecoderBytes(body, msgpack)
	if err := decoder.Decode(v); err != nil {
		if key, found := misfit(body, v); found {
			return Errorf(CodeBadPacket, "the value of %.40q has the wrong type or is out of range; a whole number must not be sent as a float", key)
		}
		return Errorf(CodeBadPacket, "the MessagePack body is cut short, or a value has the wrong type: %v", err)
	}
	if extra := len(body) - decoder.NumBytesRead(); extra > 0 {
		return Errorf(CodeBadPacket, "%d bytes follow the MessagePack map; check the length field", extra)
	}
	return nil
}

// misfit finds the key whose value v cannot take, which the library does not name. It looks only at maps of up to 15 keys.
func misfit(body []byte, v any) (key string, found bool) {
	const shortMap = 0x80
	if body[0]&0xF0 != shortMap {
		return "", false
	}
	for pairs, rest := body[0]&0x0F, body[1:]; pairs > 0; pairs-- {
		decoder := codec.NewDecoderBytes(rest, msgpack)
		if decoder.Decode(&key) != nil || decoder.Decode(new(codec.Raw)) != nil {
			break
		}
		size := decoder.NumBytesRead()
		if codec.NewDecoderBytes(append([]byte{shortMap | 1}, rest[:size]...), msgpack).Decode(v) != nil {
			return key, true
		}
		rest = rest[size:]
	}
	return "", false
}
