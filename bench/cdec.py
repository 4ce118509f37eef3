"""The cdec pipeline, through its binaries: fast_align, KenLM, the suffix-array extractor, MIRA and the decoder."""

import gzip
from pathlib import Path

from harness import on_path, peer_tokens, read_lines, run, write_lines


def available() -> bool:
    return on_path("cdec", "kbest_cut_mira", "sacompile", "extract", "fast_align", "atools", "lmplz", "build_binary")


def fast_align(corpus: Path, forward: Path, backward: Path) -> float:
    options = ["fast_align", "-i", corpus, "-d", "-o", "-v"]
    return run(*options, stdout=forward).cpu + run(*options, "-r", stdout=backward).cpu


class Cdec:
    """Each method returns its CPU time. Tokenising is not counted."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "index").mkdir(parents=True)
        self.config = write_lines(
            folder / "cdec.ini",
            [
                "formalism=scfg",
                "add_pass_through_rules=true",
                "scfg_max_span_limit=15",
                "feature_function=WordPenalty",
                f"feature_function=KLanguageModel {folder / 'lm'}",
            ],
        )

    def train(self, source: Path, target: Path) -> float:
        at = self.folder
        pairs = [(f, e) for f, e in zip(peer_tokens(source), peer_tokens(target), strict=True) if f and e]
        corpus = write_lines(at / "corpus", (f"{f} ||| {e}" for f, e in pairs))
        cpu = fast_align(corpus, at / "forward", at / "backward")
        steps = [
            run(
                "atools", "-i", at / "forward", "-j", at / "backward", "-c", "grow-diag-final-and", stdout=at / "links"
            ),
            run(
                "lmplz",
                "-o",
                4,
                "-S",
                "200M",
                "-T",
                at,
                stdin=write_lines(at / "target", (e for _, e in pairs)),
                stdout=at / "arpa",
            ),
            run("build_binary", at / "arpa", at / "lm"),
            run("sacompile", "-b", corpus, "-a", at / "links", "-c", at / "extract.ini", "-o", at / "index"),
        ]
        return cpu + sum(step.cpu for step in steps)

    def extract(self, source: Path) -> float:
        """Writes a grammar for each line. The other methods then work on those lines."""
        at = self.folder
        text = write_lines(at / "text", peer_tokens(source))
        return run("extract", "-c", at / "extract.ini", "-g", at / "grammars", stdin=text, stdout=at / "input").cpu

    def tune(self, reference: Path, start: Path) -> float:
        """One pass of MIRA, with the defaults of cdec's mira.py."""
        at = self.folder
        (at / "mira").mkdir()
        files = ["-c", self.config, "-w", start, "-r", write_lines(at / "references", peer_tokens(reference))]
        settings = "-m ibm_bleu -s 1 -b 500 -k 500 -o 2 -p 0 -h 1 -f 1 -C 0.001 -u -e"
        cpu = run("kbest_cut_mira", *files, *settings.split(), "-O", at / "mira", "-D", at, stdin=at / "input").cpu
        (weights,) = (at / "mira").glob("weights.mira-pass*[0-9].gz")
        (at / "weights").write_bytes(gzip.decompress(weights.read_bytes()))
        return cpu

    def decode(self, pop_limit: int, output: Path) -> float:
        at = self.folder
        cpu = run(
            "cdec", "-c", self.config, "-w", at / "weights", "-K", pop_limit, stdin=at / "input", stdout=output
        ).cpu
        assert len(read_lines(output)) == len(read_lines(at / "input"))
        return cpu
