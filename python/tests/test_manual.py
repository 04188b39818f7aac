import re

import bartj


def test_the_snippets_of_each_page_run(root, tmp_path, python):
    """As for the Java snippets, a page starts with k-space and its maps in the folder."""
    kspace = bartj.bart(1, "phantom -k -s8 -x64")
    kspace[:, 1:20:2] = kspace[:, 45::2] = 0
    bartj.write(tmp_path / "kspace.cfl", kspace)
    bartj.write(tmp_path / "maps.cfl", bartj.bart(1, "ecalib -m1", kspace))
    pages = {
        page.name: re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text())
        for page in [root / "README.md", *root.glob("docs/*.md")]
    }
    assert pages["README.md"] and pages["python.md"]
    for snippets in filter(None, pages.values()):
        python("\n".join(snippets))
