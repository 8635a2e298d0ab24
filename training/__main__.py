"""python -m training: train the reader, or with --check only check the corpus and its files."""

import sys

import click

from agent.reading.learned import TRAINED
from agent.reading.lexicon import ShopLexicon
from agent.reading.reader import Reader
from balcao.shop import DEMO, Shop
from catalog.bulk import without_collections
from sales.counting import Counting
from training.corpus import inconsistencies, read_examples
from training.fitting import is_stale, train
from training.scoring import score


@click.command()
@click.option("--check", is_flag=True, help="Train nothing, and fail if the files are stale.")
def main(check: bool) -> None:
    examples, sealed = read_examples(), read_examples(sealed=True)
    if faults := list(inconsistencies([*examples, *sealed])):
        sys.exit("\n".join(faults))
    # The demo shop is synthetic and ships with the code, so anyone can repeat the training.
    lexicon = ShopLexicon(Shop.open(DEMO).index, Counting())
    if not check:
        with without_collections():
            train(examples, lexicon.role, TRAINED)
    if is_stale():
        sys.exit("The trained reader is older than its corpus or features. Run: python -m training")
    click.echo(f"Trained on {len(examples)} messages. Sealed: {score(Reader(lexicon), sealed)}")


if __name__ == "__main__":
    main()
