"""The formats and official rules of other benchmarks. The kinds build on them, and they import no kind."""
