mock_provider "random" {
  alias = "fake"

  mock_resource "random_string" {
    defaults = { result = "$${mocked}" }
  }
}

variables {
  length = 2 * 2
}

run "second_by_name" {
  providers = { random = random.fake }

  assert {
    condition     = output.name == "$${mocked}" && length(output.name) == 9
    error_message = "Got ${output.name}."
  }
}

run "first_by_name" {
  command   = plan
  providers = { random = random.fake }

  variables {
    length = length(run.second_by_name.name)
  }

  plan_options {
    target = [random_string.name]
  }

  assert {
    condition     = random_string.name.length == 9
    error_message = "The earlier run was not read."
  }
}

run "refused" {
  command   = plan
  providers = { random = random.fake }

  variables {
    length = 0
  }

  expect_failures = [var.length]
}
