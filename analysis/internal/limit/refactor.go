package limit

// MovedInstances bounds the count that is turned into for_each, as each instance takes a moved block.
const MovedInstances = 256
