package knowledge

// Kubernetes is the cluster or the API server that a project's tests run against.
var Kubernetes = register(Language{
	ID: "kubernetes", Title: "Kubernetes", Words: []string{"kubernetes", "k8s", "kube"},
	SeriesLength: 2,
	Products:     []string{"kubernetes"},

	Images: []string{"kindest/node"},
})
