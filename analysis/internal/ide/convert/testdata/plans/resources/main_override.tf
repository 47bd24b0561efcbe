resource "time_offset" "later" {
  offset_days = 14
}
