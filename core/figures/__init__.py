"""Chart parts that several studies use. The name `charts` is taken by a public function."""
