-- Set for a verdict that was given together with others, without the pair having been on show.
ALTER TABLE label_history ADD COLUMN in_bulk INTEGER;

-- The labels of pairs that someone looked at. Only these say how good a threshold is.
CREATE VIEW seen_labels AS SELECT * FROM labels
WHERE NOT EXISTS (SELECT 1 FROM label_history WHERE id = history_id AND in_bulk);
