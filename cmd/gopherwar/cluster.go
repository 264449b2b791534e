package main

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gopherwar/gopherwar/cmd/internal/cluster"
	"github.com/gopherwar/gopherwar/proto"
)

// natsFlags make a process a member of a cluster.
type natsFlags struct {
	NATS      string `name:"nats" placeholder:"URL" help:"Join the cluster on these NATS servers, with JetStream; separate several with commas. With a password, use the variable."`
	NATSCA    string `name:"nats-ca" placeholder:"FILE" help:"Speak TLS to NATS, and trust these PEM certificates."`
	NATSCert  string `name:"nats-cert" placeholder:"FILE" help:"Show NATS this PEM client certificate."`
	NATSKey   string `name:"nats-key" placeholder:"FILE" help:"Its private key, in PEM."`
	NATSCreds string `name:"nats-creds" placeholder:"FILE" help:"Log in to NATS with this credentials file: a user's JWT and seed."`
}

// checkNATS does not quote the URL, as the NATS client's errors would, since it may hold a password.
func (f *natsFlags) checkNATS() error {
	if f.NATS == "" {
		if *f != (natsFlags{}) {
			return errors.New("--nats-ca, --nats-cert, --nats-key and --nats-creds are for NATS servers of your own; name those with --nats")
		}
		return nil
	}
	for text := range strings.SplitSeq(f.NATS, ",") {
		u, err := url.Parse(strings.TrimSpace(text))
		if err != nil || u.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return errors.New("--nats is not a NATS URL; write it like nats://HOST:4222, nats://TOKEN@HOST:4222 or tls://USER:PASSWORD@HOST:4222")
		}
	}
	if _, err := os.ReadFile(f.NATSCreds); f.NATSCreds != "" && err != nil {
		return fmt.Errorf("--nats-creds must name a file that can be read: %w", err)
	}
	if _, err := readAuthorities("--nats-ca", f.NATSCA); err != nil {
		return err
	}
	_, err := readPair("--nats", f.NATSCert, f.NATSKey)
	return err
}

// readAuthorities returns the PEM text of a file of certificates, or nil if none is named.
func readAuthorities(flag, file string) ([]byte, error) {
	if file == "" {
		return nil, nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%s must name a file that can be read: %w", flag, err)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s: %s holds no certificate in PEM", flag, file)
	}
	return text, nil
}

// hold calls serve for each spell in which this process has the post. Outside a cluster it has it from the start.
func (p *part) hold(ctx context.Context, candidate cluster.Candidate, serve func(context.Context, cluster.Term) error) error {
	if p.parent != nil {
		candidate.Heartbeat, candidate.Lineage = p.parent.Heartbeat, p.lineage
	}
	if p.cluster == nil {
		return serve(ctx, cluster.Term{Number: uint64(time.Now().UnixMilli()), Heartbeat: candidate.Heartbeat})
	}
	return p.cluster.Hold(ctx, candidate, func(ctx context.Context, term cluster.Term) error {
		p.node.SetStandby(false)
		defer p.node.SetStandby(true)
		return serve(ctx, term)
	})
}

// followRooms leads the relay to the cluster's rooms, less those that were given an address.
func (p *part) followRooms(r *relay, given map[proto.ServerID]string) (stop func(), err error) {
	if p.cluster == nil {
		return func() {}, nil
	}
	return p.cluster.FollowRooms(func(id proto.ServerID, addr string) {
		if given[id] == "" {
			r.SetRoom(id, addr)
		}
	})
}
