<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.twinsight.Twinsight</id>
  <name>Twinsight</name>
  <summary>Find, review and label duplicate videos and photos</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Twinsight finds the copies in folders of videos and photos, including those that were cropped, mirrored,
      trimmed or watermarked, and shows each pair side by side for a verdict that takes one key.
    </p>
    <ul>
      <li>Move spare copies to the trash, and bring them back</li>
      <li>Tune the threshold by eye, with precision and recall from your own labels</li>
      <li>Export labelled pairs to train or test a model</li>
    </ul>
  </description>
  <launchable type="desktop-id">twinsight.desktop</launchable>
  <provides>
    <binary>twinsight</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
