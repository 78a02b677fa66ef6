"""Skip risks, skip reports and the weekly skip notice."""
