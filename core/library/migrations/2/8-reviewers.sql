-- Each reviewer's own verdict is their latest row among the steps that are done. Two kinds of row differ:
--   aside       a reviewer's verdict that does not become the pair's label
--   settlement  a label that ends a disagreement, and is nobody's independent verdict
ALTER TABLE label_history ADD COLUMN role TEXT CHECK (role IN ('aside', 'settlement'));

DROP TRIGGER labels_follow_history;
CREATE TRIGGER labels_follow_history AFTER INSERT ON label_history WHEN new.role IS NOT 'aside'
BEGIN
    DELETE FROM labels WHERE a = new.a AND b = new.b;
    INSERT INTO labels SELECT new.a, new.b, new.verdict, new.id WHERE new.verdict IS NOT NULL;
END;
