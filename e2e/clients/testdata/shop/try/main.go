// Command try uses the generated clients on a fake, and on the server of a kubeconfig. It prints what it sees.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"

	depot "example.test/m/apis/depot/v1alpha1"
	shop "example.test/m/apis/shop/v1"
	commonac "example.test/m/pkg/client/applyconfiguration/common/v1"
	shopac "example.test/m/pkg/client/applyconfiguration/shop/v1"
	"example.test/m/pkg/client/clientset/versioned"
	"example.test/m/pkg/client/clientset/versioned/fake"
	"example.test/m/pkg/client/informers/externalversions"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	time.AfterFunc(2*time.Minute, func() { panic("an event is missing") })
	ctx, name := context.Background(), metav1.ObjectMeta{Name: "a", Namespace: "default"}

	seeded := fake.NewSimpleClientset(&shop.Gateway{ObjectMeta: name}, &depot.Test{ObjectMeta: metav1.ObjectMeta{Name: "b"}})
	fmt.Println("seeded", must(seeded.ShopV1().Gateways("default").Get(ctx, "a", metav1.GetOptions{})).Name,
		must(seeded.MyDepotV1alpha1().Tests().Get(ctx, "b", metav1.GetOptions{})).Name, seeded.Actions()[1].GetResource().Resource)
	_, err := seeded.ShopV1().Gateways("default").Get(ctx, "c", metav1.GetOptions{})
	fmt.Println(err)

	server := versioned.NewForConfigOrDie(must(clientcmd.BuildConfigFromFlags("", os.Args[1])))
	for _, c := range []versioned.Interface{fake.NewClientset(), server} {
		use(ctx, c)
	}

	gateways := server.ShopV1().Gateways("default")
	must(gateways.Create(ctx, &shop.Gateway{ObjectMeta: name, Spec: shop.Spec{Replicas: 1}}, metav1.CreateOptions{}))
	scale := must(gateways.GetScale(ctx, "a", metav1.GetOptions{}))
	scale.Spec.Replicas += 4
	must(gateways.UpdateScale(ctx, "a", scale, metav1.UpdateOptions{}))
	fmt.Println("scaled", must(gateways.Get(ctx, "a", metav1.GetOptions{})).Spec.Replicas)
}

func use(ctx context.Context, c versioned.Interface) {
	ctx, stop := context.WithCancel(ctx)
	factory := externalversions.NewSharedInformerFactory(c, 0)
	defer factory.Shutdown()
	defer stop()
	events := make(chan string, 100)
	handler := cache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { events <- "add" },
		UpdateFunc: func(any, any) { events <- "update" },
		DeleteFunc: func(any) { events <- "delete" },
	}
	informers := factory.Shop().V1()
	must(informers.Gateways().Informer().AddEventHandler(handler))
	must(informers.Indexes().Informer().AddEventHandler(handler))
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	port := func(name string) *shopac.SpecApplyConfiguration {
		return shopac.Spec().WithPorts(commonac.Port().WithName(name))
	}

	gateways, gatewayLister := c.ShopV1().Gateways("default"), informers.Gateways().Lister().Gateways("default")
	w := must(gateways.Watch(ctx, since(must(gateways.List(ctx, metav1.ListOptions{})))))
	gateway := must(gateways.Create(ctx, &shop.Gateway{ObjectMeta: metav1.ObjectMeta{Name: "g"}}, metav1.CreateOptions{}))
	fmt.Println(<-events, first(w), len(must(gateways.List(ctx, metav1.ListOptions{})).Items))
	gateway.Status.Replicas = 3
	must(gateways.UpdateStatus(ctx, gateway, metav1.UpdateOptions{}))
	fmt.Println(<-events, must(gatewayLister.Get("g")).Status.Replicas)
	for _, manager := range []string{"x", "y"} {
		must(gateways.Apply(ctx, shopac.Gateway("g", "default").WithSpec(port(manager)), metav1.ApplyOptions{FieldManager: manager}))
		fmt.Println(<-events, must(gatewayLister.Get("g")).Spec.Ports)
	}
	must(0, gateways.Delete(ctx, "g", metav1.DeleteOptions{}))
	fmt.Println(<-events, len(must(gatewayLister.List(labels.Everything()))))

	indices, indexLister := c.ShopV1().Indexes(), informers.Indexes().Lister()
	w = must(indices.Watch(ctx, since(must(indices.List(ctx, metav1.ListOptions{})))))
	index := must(indices.Create(ctx, &shop.Index{ObjectMeta: metav1.ObjectMeta{Name: "i"}}, metav1.CreateOptions{}))
	fmt.Println(<-events, first(w), len(must(indices.List(ctx, metav1.ListOptions{})).Items))
	index.Status.Replicas = 3
	must(indices.UpdateStatus(ctx, index, metav1.UpdateOptions{}))
	fmt.Println(<-events, must(indexLister.Get("i")).Status.Replicas)
	for _, manager := range []string{"x", "y"} {
		must(indices.Apply(ctx, shopac.Index("i").WithSpec(port(manager)), metav1.ApplyOptions{FieldManager: manager}))
		fmt.Println(<-events, must(indexLister.Get("i")).Spec.Ports)
	}
	must(0, indices.Delete(ctx, "i", metav1.DeleteOptions{}))
	fmt.Println(<-events, len(must(indexLister.List(labels.Everything()))))
}

func first(w watch.Interface) watch.EventType {
	defer w.Stop()
	return (<-w.ResultChan()).Type
}

// since returns the options of a watch that starts where a list ends.
func since(list metav1.ListInterface) metav1.ListOptions {
	return metav1.ListOptions{ResourceVersion: list.GetResourceVersion()}
}
