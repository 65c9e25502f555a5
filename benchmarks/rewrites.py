"""Suggestions against BART-base, NACL's generator, on one thread each."""

from pathlib import Path

import click
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks._posts import Posts, data_option, report, seconds
from tonedown_models.engine import Engine

PEER = "facebook/bart-base"


@click.command()
@data_option
@click.option("--count", default=30)
def main(data: Path | None, count: int) -> None:
    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(PEER)
    model = AutoModelForSeq2SeqLM.from_pretrained(PEER)
    engine = Engine()

    @torch.inference_mode()
    def bart(text: str) -> None:
        inputs = tokenizer(text, return_tensors="pt")
        length = inputs.input_ids.shape[1]
        model.generate(**inputs, num_beams=4, min_new_tokens=length, max_new_tokens=length)

    # Advice comes sooner than a suggestion, so only posts that get one are timed.
    toxic = Posts(data).toxic(6 * count)
    texts = [text for text in toxic if engine.check(text, rewrite=True).suggestions][:count]
    bart("Warming up.")
    theirs = seconds(bart, texts)
    engine.clear_cache()
    report("First suggestion", seconds(lambda text: next(engine.suggest(text)), texts), theirs)
    engine.clear_cache()
    report("All suggestions", seconds(lambda text: list(engine.suggest(text)), texts), theirs)


if __name__ == "__main__":
    main()
