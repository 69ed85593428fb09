from twinsight.core.media.cache import Cache


def test_the_cache_stays_near_its_limit(tmp_path):
    cache = Cache(tmp_path, limit=160_000)
    for number in range(600):
        cache.write(str(number), bytes(1000))
    assert sum(path.stat().st_size for path in tmp_path.glob("*/*")) <= cache.limit
    assert cache.read("599") == bytes(1000)


def test_half_an_entry_is_no_entry(tmp_path):
    cache = Cache(tmp_path)
    cache.write("key", b"some pixels")
    (entry,) = tmp_path.glob("*/*")
    entry.write_bytes(entry.read_bytes()[:-2])
    assert cache.read("key") is None


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file")
    cache.write("key", b"pixels")
    assert cache.read("key") is None
