from support import PROGRAMS, run


def test_lloyd_nears_the_optimum_as_its_precision_tightens():
    lines = run("dotnet", PROGRAMS / "Zones/release/Zones.dll").splitlines()
    assert lines[0].startswith("1,000,000 cells, ")
    assert not lines[0].startswith("1,000,000 cells, 1,000,000")
    rows = [line.split() for line in lines if line.startswith(("optimal", "Lloyd"))]
    assert [row[1] for row in rows[1:]] == ["0.001", "0.0005", "0.0002", "0.0001"]
    optimum, *lloyd = (float(row[-8]) for row in rows)
    assert lloyd == sorted(lloyd, reverse=True)
    assert lloyd[0] > lloyd[-1] >= optimum
    assert all(0 < float(centre) < 15 for row in rows for centre in row[-5:])
