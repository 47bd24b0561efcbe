# terraform validate accepts this module. Each of its three faults would show at plan, or minutes into an apply.

locals {
  services = {
    web = { port = 443, protocol = "HTTPS" }
    api = { port = 8080, protocol = "HTPP" }
  }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "app" {
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, 1)
}

resource "aws_lb_target_group" "service" {
  for_each = local.services

  port     = "${each.value.port}/tcp"
  protocol = each.value.protocol
  vpc_id   = aws_subnet.app.id
}
