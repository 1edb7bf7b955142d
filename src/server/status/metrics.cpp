#include "status/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <ctime>

namespace wreckon::server {

struct Metrics::Series {
  using Counters = prometheus::Family<prometheus::Counter>;
  using Gauges = prometheus::Family<prometheus::Gauge>;
  using Histograms = prometheus::Family<prometheus::Histogram>;

  Series() {
    for (const std::string& name : names_of<TurnPhase>()) {
      by_phase[*from_name<TurnPhase>(name)] = &phases.Add({{"phase", name}}, buckets_s);
    }
    for (const char* outcome : {"loaded", "failed"}) reloads.Add({{"outcome", outcome}});
    for (const char* outcome : {"taken", "failed"}) webhook_tries.Add({{"outcome", outcome}});
  }

  Counters& counters(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name("wreckon_" + name).Help(help).Register(registry);
  }
  Gauges& gauges(const std::string& name, const std::string& help) {
    return prometheus::BuildGauge().Name("wreckon_" + name).Help(help).Register(registry);
  }
  Histograms& histograms(const std::string& name, const std::string& help) {
    return prometheus::BuildHistogram().Name("wreckon_" + name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  prometheus::Histogram::BucketBoundaries buckets_s{25e-6, 1e-4,  25e-5, 5e-4, 1e-3, 25e-4, 5e-3,
                                                    0.01,  0.025, 0.05,  0.1,  0.25, 1,     5};
  prometheus::Histogram& latency =
      histograms("turn_latency_seconds", "From the last order or deadline until the turn is sent")
          .Add({}, buckets_s);
  Histograms& phases = histograms("turn_phase_seconds", "Time in each part of a turn");
  EnumArray<TurnPhase, prometheus::Histogram*> by_phase;
  prometheus::Histogram& commits =
      histograms("commit_seconds", "Time to make one group of writes durable").Add({}, buckets_s);
  prometheus::Counter& committed_bytes =
      counters("committed_bytes_total", "Bytes made durable").Add({});
  prometheus::Counter& turns = counters("turns_total", "Turns sent").Add({});
  prometheus::Counter& faults = counters("match_faults_total", "Matches ended by a fault").Add({});
  Counters& refusals = counters("refusals_total", "Requests refused, by error code");
  Counters& drops = counters("dropped_connections_total", "Connections that the server closed");
  Counters& reloads = counters("reloads_total", "Changed maps that were read");
  Counters& webhook_tries = counters("webhook_tries_total", "Posts to the webhook");
  Gauges& matches = gauges("matches", "Matches on this node");
  prometheus::Gauge& connections = gauges("connections", "Open connections").Add({});
  prometheus::Gauge& ready = gauges("ready", "1 while matches can be played").Add({});
  prometheus::Counter& cpu = counters("cpu_seconds_total", "CPU time of the process").Add({});
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {}
Metrics::~Metrics() = default;

void Metrics::turn_sent(Seconds latency) {
  series_->latency.Observe(latency.count());
  series_->turns.Increment();
}

void Metrics::turn_played(const EnumArray<TurnPhase, std::chrono::steady_clock::duration>& took) {
  for (const TurnPhase phase : {TurnPhase::simulate, TurnPhase::encode, TurnPhase::save}) {
    series_->by_phase[phase]->Observe(Seconds(took[phase]).count());
  }
}

void Metrics::committed(Seconds time, std::size_t bytes) {
  series_->commits.Observe(time.count());
  series_->committed_bytes.Increment(static_cast<double>(bytes));
}

void Metrics::refused(const std::string& code) {
  series_->refusals.Add({{"code", code}}).Increment();
}

void Metrics::dropped(const std::string& reason) {
  series_->drops.Add({{"reason", reason}}).Increment();
}

void Metrics::reloaded(const std::string& outcome) {
  series_->reloads.Add({{"outcome", outcome}}).Increment();
}

void Metrics::webhook_tried(const std::string& outcome) {
  series_->webhook_tries.Add({{"outcome", outcome}}).Increment();
}

void Metrics::match_failed() { series_->faults.Increment(); }

std::string Metrics::report(const Census& census) {
  for (const std::string& name : names_of<game::Phase>()) {
    series_->matches.Add({{"phase", name}}).Set(census.matches[*from_name<game::Phase>(name)]);
  }
  series_->connections.Set(census.connections);
  series_->ready.Set(census.ready ? 1 : 0);
  series_->cpu.Increment(static_cast<double>(std::clock()) / CLOCKS_PER_SEC - series_->cpu.Value());
  return prometheus::TextSerializer().Serialize(series_->registry.Collect());
}

}  // namespace wreckon::server
