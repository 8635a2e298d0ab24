"""Tells each waiting customer, once, that their product is back. All of it blocks."""

from agent.assistant import Assistant
from catalog.product import Product
from channels.delivery.dispatch import dispatch
from channels.delivery.transport import Format, Reply, Template
from channels.health.board import Board, ServiceFault
from channels.settings import DeliverySettings
from records.alerts import StockAlert
from records.offers import Offer
from records.shown import ShownAs, ShownProduct


class AlertSender:
    def __init__(
        self, assistant: Assistant, form: Format, board: Board, settings: DeliverySettings
    ) -> None:
        self._assistant = assistant
        self._records = assistant.records
        self._format = form
        self._board = board
        self._settings = settings

    def queue(self) -> None:
        """Queue the alerts that are due. One that cannot go now stays for a later call."""
        if self._assistant.prices_stale:
            return
        inbox = self._records.inbox
        for alert in self._records.alerts.waiting():
            product = self._assistant.index.product(alert.sku)
            if product is None or not product.in_stock:
                continue
            window = inbox.window(alert.conversation)
            if window is None or self._records.standing(alert.conversation).is_quiet:
                continue
            if inbox.is_open(window):
                self._in_words(alert)
            elif self._settings.stock_template:
                self._by_template(alert, product)
            else:
                cause = "a stock alert is due outside the window, and stock_template is not set"
                self._board.report(ServiceFault.WHATSAPP_TEMPLATE, cause)

    def _in_words(self, alert: StockAlert) -> None:
        # The id makes a second call, after a crash, return the turn that is already on record.
        once = f"stock:{alert.conversation}:{alert.sku}:{alert.at.timestamp()}"
        turn = self._assistant.back_in_stock(
            alert.conversation, alert.sku, channel=self._format.channel, message_ids=[once]
        )
        parts = self._format.parts(Reply(turn.reply))
        with self._records.transaction():
            if parts and self._records.alerts.remove(alert.conversation, alert.sku):
                dispatch(self._records, alert.conversation, turn.ref, turn.reply, parts, alert.sku)

    def _by_template(self, alert: StockAlert, product: Product) -> None:
        records, settings = self._records, self._settings
        offer = Offer(
            conversation=alert.conversation,
            text=self._assistant.wording.say("channel.stock_template", name=product.name),
            channel=self._format.channel,
            catalog_version=self._assistant.index.catalog.version,
            products=(ShownProduct.of(product, ShownAs.SHOWN),),
        )
        template = Template(settings.stock_template, settings.template_language, product.name)
        parts = self._format.parts(template)
        with records.transaction():
            if records.alerts.remove(alert.conversation, alert.sku):
                ref = records.offers.append(offer).ref
                dispatch(records, alert.conversation, ref, offer.text, parts, alert.sku)
