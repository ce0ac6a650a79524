package knowledge

import "strings"

// ImageBuilderWords, in a command or in an action's name, suggest that it makes a container image.
var ImageBuilderWords = strings.Fields(`build builds builder buildah buildctl buildkit buildpacks buildx rebuild bake
	image images docker dockerfile dockerize compose publish jib earthly goreleaser kaniko ko skaffold nix bazel bazelisk`)

// Compilers have a verb "build", and make no image.
var Compilers = strings.Fields("go cargo cmake")

// LabelWords, in the name of an action's input, say that it takes text for people or a key.
var LabelWords = strings.Fields("name names key keys title message body text")

// Emulators are words in the names of the images that let a runner run other processors' programs.
var Emulators = strings.Fields("qemu binfmt")

// ClusterWords, in the name of a key or a variable, say that its version is that of Kubernetes.
var ClusterWords = strings.Fields("k8s kube kubernetes kubeadm kubelet kind kindest cluster clusters node nodes")

// ClusterNeighbours are released beside Kubernetes, with versions that look the same.
var ClusterNeighbours = strings.Fields(`kubectl kubevirt kubeflow minikube kubebuilder kubeconform helm istio cert
	certmanager api capi go golang`)

// ClientInstallers are actions that take a version like that of Kubernetes, and start no cluster.
var ClientInstallers = strings.Fields("azure/setup-kubectl azure/setup-helm actions/setup-go")

// OtherClusterTools take a Kubernetes version, and pull no node image of kind.
var OtherClusterTools = strings.Fields(`minikube envtest k3s k3d k0s k0sctl microk8s kubeconform kubeval eksctl gcloud
	kops talos talosctl kwok kwokctl`)

// ClusterCodeWords are in the paths of code that starts a cluster.
var ClusterCodeWords = strings.Fields(`test tests testing conftest testutil testutils testenv testsuite testhelper
	testhelpers testlib testbed testframework e2e e2etest e2etests integration integrations inttest itest itests acceptance
	conformance hack kind cluster clusters framework script scripts fixture fixtures spec specs`)

// CodeRunners start a project's code, beside the Programs of each language.
var CodeRunners = map[*Language][]string{
	Go:     {"mage"},
	Python: {"tox", "nox", "uv", "poetry", "hatch", "pdm"},
	Node:   {"bun"},
}
