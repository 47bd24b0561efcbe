variable "cidr" {
  type = string
}

variable "services" {
  type = map(object({ port = number, public = optional(bool, false) }))
}

resource "aws_vpc" "main" {
  cidr_block = var.cidr
}

resource "aws_vpc_security_group_ingress_rule" "service" {
  for_each = var.services

  security_group_id = aws_vpc.main.default_security_group_id
  ip_protocol       = "tcp"
  from_port         = each.value.port
  to_port           = each.value.port
  cidr_ipv4         = each.value.public ? "0.0.0.0/0" : aws_vpc.main.cidr_block
}

output "vpc" {
  value = aws_vpc.main
}
