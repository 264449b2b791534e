package proto_test

import (
	"fmt"
	"log"

	"github.com/gopherwar/gopherwar/proto"
)

// A client joins room 1, spawns and fires. The bytes go to the TCP port, or into one WebSocket message.
func ExampleRequest_Append() {
	bomb := proto.Fire{Kind: proto.Bomb, Dir: proto.Right, X: 100, Y: 200}
	for _, p := range []proto.Packet{
		{Type: proto.TypeJoin},
		proto.MapPacket(proto.TypeSpawn, proto.Spawn{Name: new("Ann")}),
		{Type: proto.TypeFire, Body: bomb.Append(nil)},
	} {
		fmt.Printf("%x\n", p.To(1).Append(nil))
	}
	// Output:
	// 000100100000
	// 00010011000a81a46e616d65a3416e6e
	// 0001001400060001006400c8
}

// A read from a socket may end inside a packet. What is left waits for the next read.
func ExampleCutPacket() {
	stream := []byte("\x00\x25\x00\x04\x00\x00\x01\x2c" + "\x00\x26\x00\x03\x04\x00\x00" + "\x00\x27\x00")
	for {
		p, n, err := proto.CutPacket(stream)
		if err != nil {
			log.Fatal(err)
		}
		if n == 0 {
			break
		}
		fmt.Println(proto.Describe(p))
		stream = stream[n:]
	}
	fmt.Println(len(stream), "bytes wait")
	// Output:
	// tick n=300
	// missed owner=1024 slot=0
	// 3 bytes wait
}

func ExampleDecodeMap() {
	body := []byte("\x82\xa4code\xa9room_full\xa7message\xactry room two")
	var fault proto.Error
	if err := proto.DecodeMap(body, &fault); err != nil {
		log.Fatal(err)
	}
	fmt.Println(fault.Code, fault.Code.Closes())
	// Output: room_full false
}

func ExampleEachRecord() {
	body := []byte("\x04\x00\x00\x64\x00\xc8\x00" + "\x04\x01\x00\x01\x00\x02\x02")
	err := proto.EachRecord(body, func(m proto.Moved) {
		fmt.Println(m.ID, m.X, m.Y, m.State.Charge() == proto.Charged)
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1024 100 200 false
	// 1025 1 2 true
}

func ExampleParseLine() {
	requests, err := proto.ParseLine("fire kind=missile dir=up x=100 y=200", 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", requests[0].Append(nil))
	// Output: 0002001400060102006400c8
}

func ExampleRules_Check() {
	rules := proto.DefaultRules()
	rules.MaxLife = 0
	fmt.Println(rules.Check())
	// Output: maxLife is 0, but must be from 1 to 1000
}
