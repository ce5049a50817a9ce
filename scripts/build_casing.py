"""Write which words are usually in lower case inside a sentence, and which words and pairs are names.

python scripts/build_casing.py FOLDER... > socialtl/lang/en/data/casing.toml
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path
from textwrap import fill

from socialtl.model_file import load_model
from socialtl.settings import Settings
from socialtl.training.corpus import load_collections

LEAST_USES, LEAST_PAIRS = 3, 12
COMMON_SHARE, NAME_SHARE = 0.35, 0.8
WORD = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b(?![.@/]\w)")
PAIR = re.compile(r"(?<=[a-z,] )(?=([A-Za-z][a-z]+ [A-Za-z][a-z]+)\b)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    collections = load_collections(parser.parse_args().folders, lambda fault: print(fault, file=sys.stderr))
    texts = [item.text for one in collections for item in (*one.records, *one.comments) if item.text]
    words, pairs = (Counter(found for text in texts for found in pattern.findall(text)) for pattern in (WORD, PAIR))
    common = {
        word
        for word, uses in words.items()
        if word.islower() and uses >= max(LEAST_USES, COMMON_SHARE * (uses + words[word.title()]))
    }
    names = {
        word for word, uses in words.items() if uses >= LEAST_USES and word.istitle() and word.lower() not in common
    }
    lemmas = load_model().parser(Settings()).load().get_pipe("lemmatizer").lookups.get_table("lemma_index")
    common |= {
        verb for verb in lemmas["verb"] if verb.isalpha() and verb.title() not in names
    }  # headlines love rare ones
    pairs_of_names = {
        pair.replace(" ", "_")
        for pair, uses in pairs.items()
        if pair.istitle() and not common.isdisjoint(pair.lower().split())
        if uses >= max(LEAST_PAIRS, NAME_SHARE * (uses + pairs[pair.lower()] + pairs[pair.capitalize()]))
        if uses > pairs[pair[0].lower() + pair[1:]]
    }
    print("# Written by scripts/build_casing.py.\n")
    for name, listed in (("common", common), ("names", names | pairs_of_names)):
        print(f"{name} = '''\n{fill(' '.join(sorted(listed)), 120)}'''")


if __name__ == "__main__":
    main()
