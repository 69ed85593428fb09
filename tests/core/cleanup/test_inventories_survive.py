"""Whatever copies hold and say, a clean-up leaves all of it in the folders."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.core.cleanup.cases import append, camera, jpeg, packet
from tests.disk import Disk, tree
from tests.media import scene
from tests.shelf import Shelf
from twinsight.core.library import journal
from twinsight.core.library.database import Library
from twinsight.core.media.inventory import photos
from twinsight.core.media.metadata import sidecars
from twinsight.core.model import metadata
from twinsight.core.model.pairs import Verdict

PICTURE = Image.fromarray(scene(1, (160, 120)))
TRAILERS = [b"", b"", b"\0\0\0\x10ftypmp42mp42", b"PK" * 99, jpeg(Image.fromarray(scene(2, (32, 24))))]
SIDECARS = [
    None,
    None,
    (".xmp", packet('xmp:Rating="5"')),
    (".jpg.xmp", packet('xmp:Label="Red" crs:Tint="4"')),
    (".jpg.json", json.dumps({"title": "a", "description": "One", "people": [{"name": "A"}]}).encode()),
    (".txt", b"a note"),
]
COPIES = st.fixed_dictionaries(
    {
        "folder": st.sampled_from(["Phone", "Backup"]),
        "size": st.sampled_from([1, 1, 2]),
        "caption": st.sampled_from([None, "One", "Two"]),
        "rating": st.sampled_from([None, None, 5, 2]),
        "place": st.sampled_from([None, (10.0, 30.0)]),
        "trailer": st.sampled_from(TRAILERS),
        "sidecar": st.sampled_from(SIDECARS),
    }
)


def everything(root):
    """The items, the tags and the unknown files under a folder."""
    items, tags = set(), []
    for path in filter(lambda path: path.is_file(), root.rglob("*")):
        if path.suffix == ".jpg":
            items.update((inventory := photos.take(path)).items)
            tags += inventory.metadata
        elif (said := sidecars.read(path)) is not None:
            tags += said
        else:
            items.add(path.read_bytes())
    return items, tags


@settings(max_examples=15)
@given(st.lists(COPIES, min_size=2, max_size=5), st.integers(0, 5))
def test_all_of_every_inventory_stays_and_a_restore_gives_the_tree_back(
    tmp_path_factory, copies, restored_first
):
    root = tmp_path_factory.mktemp("disk")
    with Library(root / "library.sqlite") as library:
        library.sql.execute("PRAGMA synchronous = OFF")
        disk, names = Disk(library, root), [f"{copy['folder']}/{n}.jpg" for n, copy in enumerate(copies)]
        for name, copy in zip(names, copies, strict=True):
            exif = camera(copy["caption"], copy["rating"], copy["place"])
            append(disk.write(name, jpeg(PICTURE.reduce(copy["size"]), exif=exif)), copy["trailer"])
            if copy["sidecar"]:
                disk.write(name.removesuffix(".jpg") + copy["sidecar"][0], copy["sidecar"][1])
        (shelf := Shelf(library, disk.root)).scan()
        for name in names[1:]:
            shelf.label(names[0], name, Verdict.DUPLICATE)
        before, (items, tags) = tree(disk.root), everything(disk.root)

        def assert_nothing_is_lost():
            items_now, tags_now = everything(disk.root)
            assert (items - items_now, metadata.missing(tags, tags_now)) == (set(), ())

        assert not disk.clean().left
        assert_nothing_is_lost()
        for cleanup in journal.history(library):
            disk.restore(cleanup.id, [restored_first])
            assert_nothing_is_lost()
            disk.restore(cleanup.id)
        assert tree(disk.root) == before
