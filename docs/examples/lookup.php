<?php
// Looks a video's signature up in a Twinsight library, and prints one JSON line for each file near it.
// Usage: php lookup.php LIBRARY "HASH0 HASH1 ... HASH7"    (16 hex digits each, as `twinsight files` prints)

const THRESHOLD = 40;

// hexdec() would turn a hash with its top bit set into a float. This gives the signed integer that is stored.
function signed_hash(string $hex): int
{
    return unpack('J', hex2bin($hex))[1];
}

// decbin() writes a negative number as its 64 bits.
function bits_set(int $value): int
{
    return substr_count(decbin($value), '1');
}

// A hash with under 10 bits set is a blank frame. It is left out, and the rest is scaled to 512.
function dhash_distance(array $ones, array $others): ?int
{
    $sum = $slots = 0;
    foreach (array_map(null, $ones, $others) as [$one, $other]) {
        if (bits_set($one) >= 10 && bits_set($other) >= 10) {
            $sum += bits_set($one ^ $other);
            $slots++;
        }
    }
    return $slots ? (int) round($sum * 8 / $slots, 0, PHP_ROUND_HALF_EVEN) : null;
}

$hashes = array_map('signed_hash', explode(' ', $argv[2]));
$library = new SQLite3($argv[1], SQLITE3_OPEN_READONLY);
$library->enableExceptions(true);
$library->busyTimeout(5000);
$query = $library->prepare(
    'SELECT h0, h1, h2, h3, h4, h5, h6, h7, id, path, duplicate_of
     FROM video_signatures JOIN duplicates ON content_id = video_id
     WHERE band0 = ? OR band1 = ? OR band2 = ? OR band3 = ?'
);
foreach (range(0, 3) as $band) {
    // The shift copies the sign bit in from the left, and the mask takes it out again.
    $query->bindValue($band + 1, ($hashes[0] >> (16 * $band)) & 0xFFFF, SQLITE3_INTEGER);
}
$rows = $query->execute();
while ($row = $rows->fetchArray(SQLITE3_ASSOC)) {
    $distance = dhash_distance($hashes, array_values(array_slice($row, 0, 8)));
    if ($distance !== null && $distance <= THRESHOLD) {
        $found = array_slice($row, 8) + ['dhash_distance' => $distance];
        echo json_encode($found, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE), "\n";
    }
}
