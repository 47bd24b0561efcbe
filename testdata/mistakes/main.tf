# Three errors, of which terraform validate finds the first.

variable "services" {
  type = map(object({ port = number, public = bool }))
}

resource "aws_security_group" "app" {}

resource "aws_vpc_security_group_ingress_rule" "service" {
  for_each = var.services

  security_group_id = aws_security_group.app.ids
  ip_protocol       = "tcp"
  from_port         = "${each.value.port}"
  to_port           = "${each.value.port}/tcp"
  cidr_ipv4         = each.value.publik ? "0.0.0.0/0" : "10.0.0.0/16"
}
