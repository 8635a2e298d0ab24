"""Customers who asked to be told when a product is back."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from records.database import moment
from records.subject import DataSubject


@dataclass(frozen=True, slots=True)
class StockAlert:
    conversation: str
    sku: str
    name: str
    channel: str
    at: datetime


class StockAlerts(DataSubject):
    SCHEMA = """
    CREATE TABLE stock_alerts (
        conversation TEXT NOT NULL, sku TEXT NOT NULL, name TEXT NOT NULL, channel TEXT NOT NULL,
        at REAL NOT NULL, PRIMARY KEY (conversation, sku)
    );
    """
    PERSONAL: ClassVar = {"stock_alerts": "at"}

    def add(self, conversation: str, sku: str, name: str, channel: str = "") -> None:
        self.db.execute(
            "INSERT OR REPLACE INTO stock_alerts VALUES (?, ?, ?, ?, ?)",
            (conversation, sku, name, channel, self.db.now()),
        )

    def waiting(self, conversation: str | None = None) -> list[StockAlert]:
        whose, values = (
            ("", ()) if conversation is None else ("WHERE conversation = ?", (conversation,))
        )
        rows = self.db.rows(f"SELECT * FROM stock_alerts {whose} ORDER BY at", values)
        return [
            StockAlert(
                row["conversation"], row["sku"], row["name"], row["channel"], moment(row["at"])
            )
            for row in rows
        ]

    def remove(self, conversation: str, sku: str | None = None) -> int:
        """Cancel or claim one alert, or all of a conversation's. Returns how many there were."""
        return self.db.execute(
            "DELETE FROM stock_alerts WHERE conversation = ? AND sku = coalesce(?, sku)",
            (conversation, sku),
        )
