"""The lessons' figures. A module is named after a chapter, and a public function draws one."""
