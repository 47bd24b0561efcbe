package limit

// Deployments bounds the deployments of one stack whose values are followed through its components.
const Deployments = 32
