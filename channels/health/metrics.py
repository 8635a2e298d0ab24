"""What the service counts for Prometheus. No label holds anything that a customer wrote."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.webhooks = self._counter("webhooks", "Webhook posts, by HTTP status.", "status")
        self.updates = self._counter("updates", "Items found in webhooks, by kind.", "kind")
        self.turns = self._counter("turns", "WhatsApp turns, by outcome.", "outcome")
        self.sends = self._counter("sends", "Attempts to send, by result.", "result")
        self.voice_notes = self._counter("voice_notes", "Voice notes, by result.", "result")
        self.model_turns = self._counter("model_turns", "Turns with a model, by result.", "result")
        self.reloads = self._counter("reloads", "Catalogue reloads, by result.", "result")
        self.webhook_seconds = self._histogram("webhook_seconds", "Time to answer a webhook.")
        self.turn_seconds = self._histogram("turn_seconds", "Time to write and record a reply.")
        self.backlog = self._gauge("backlog", "What waits, by queue.", "queue")
        self.faults = self._gauge("fault", "1 while a fault stands.", "kind")
        self.paused = self._gauge("paused", "1 while the assistant is paused.")
        self.products = self._gauge("catalog_products", "Products being served.")
        self.catalog_age = self._gauge("catalog_age_seconds", "Age of the export being served.")

    def _counter(self, name: str, meaning: str, label: str) -> Counter:
        return Counter(name, meaning, [label], namespace="balcao", registry=self.registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, namespace="balcao", registry=self.registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(
            name, meaning, namespace="balcao", registry=self.registry, buckets=_SECONDS
        )
