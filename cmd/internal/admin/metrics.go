package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
)

const processLabel = "process"

// Metrics takes the process's own metrics, and labels them with its name.
func (n *Node) Metrics() prometheus.Registerer {
	return prometheus.WrapRegistererWith(prometheus.Labels{processLabel: n.self.Name}, n.registry)
}

// registerMetrics adds collectors that read their values only in a scrape.
func (n *Node) registerMetrics() {
	n.Metrics().MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
}

// serveMetrics answers with the metrics of the process and its children. A silent child does not fail the scrape.
func (n *Node) serveMetrics(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	own := prometheus.NewRegistry()
	up := promauto.With(own).NewGaugeVec(prometheus.GaugeOpts{
		Name: "gopherwar_process_up", Help: "Whether the process answered this scrape.",
	}, []string{processLabel})
	restarts := promauto.With(own).NewCounterVec(prometheus.CounterOpts{
		Name: "gopherwar_process_restarts_total", Help: "Times that the supervisor has started the process again.",
	}, []string{processLabel})
	up.WithLabelValues(n.self.Name).Set(1)

	children := n.children()
	all := make(prometheus.Gatherers, len(children))
	var scraping sync.WaitGroup
	for i, child := range children {
		restarts.WithLabelValues(child.Name).Add(float64(child.Restarts))
		scraping.Go(func() {
			families, err := scrape(ctx, child.Admin)
			if err != nil {
				up.WithLabelValues(child.Name).Set(0)
			}
			all[i] = prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) { return families, nil })
		})
	}
	scraping.Wait()
	// After an upgrade, a restarted child may describe a metric in other words than its siblings.
	promhttp.HandlerFor(append(all, own, n.registry), promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}).ServeHTTP(w, r)
}

func scrape(ctx context.Context, addr string) (families []*dto.MetricFamily, err error) {
	if addr == "" {
		return nil, errors.New("it does not run")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+addr+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	format := expfmt.NewFormat(expfmt.TypeProtoDelim)
	request.Header.Set("Accept", string(format))
	response, err := direct.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answers %s", response.Status)
	}
	for decoder := expfmt.NewDecoder(response.Body, format); ; {
		family := new(dto.MetricFamily)
		if err := decoder.Decode(family); errors.Is(err, io.EOF) {
			return families, nil
		} else if err != nil {
			return nil, err
		}
		families = append(families, family)
	}
}
