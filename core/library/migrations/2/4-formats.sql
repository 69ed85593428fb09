-- More kinds of file can be read than when these were tried.
UPDATE problems SET size = NULL;
