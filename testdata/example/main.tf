# Terraform applies this without a word, but the web service is not public.

module "network" {
  source = "./network"
  cidr   = "10.0.0.0/16"

  services = {
    web = { port = 443, publik = true }
    db  = { port = 5432 }
  }
}

output "vpc_arn" {
  value = module.network.vpc.arn
}
