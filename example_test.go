package stemma_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/stemma/stemma"
)

func ExampleParser_ParseText() {
	parser, err := stemma.English()
	if err != nil {
		log.Fatal(err)
	}
	sentences, err := parser.ParseText(context.Background(), "She bought two tickets.")
	if err != nil {
		log.Fatal(err)
	}
	for _, word := range sentences[0].Words {
		fmt.Println(word.Form, word.Lemma, word.UPOS, word.Head, word.Deprel)
	}
	// Output:
	// She she PRON 2 nsubj
	// bought buy VERB 0 root
	// two two NUM 4 nummod
	// tickets ticket NOUN 2 obj
	// . . PUNCT 2 punct
}

func Example_walkATree() {
	parser, err := stemma.English()
	if err != nil {
		log.Fatal(err)
	}
	sentence, err := parser.ParseWords(context.Background(), strings.Fields("The old teacher found a small key"))
	if err != nil {
		log.Fatal(err)
	}
	for _, child := range sentence.Children(sentence.Root()) {
		var phrase []string
		for _, id := range sentence.Subtree(child) {
			phrase = append(phrase, sentence.Word(id).Form)
		}
		fmt.Println(sentence.Word(child).Deprel, phrase)
	}
	// Output:
	// nsubj [The old teacher]
	// obj [a small key]
}

func Example_shortestPath() {
	parser, err := stemma.English()
	if err != nil {
		log.Fatal(err)
	}
	sentence, err := parser.ParseWords(context.Background(), strings.Fields("Aspirin reduces the risk of stroke"))
	if err != nil {
		log.Fatal(err)
	}
	for _, id := range sentence.Path(1, 6) {
		fmt.Println(sentence.Word(id).Form)
	}
	// Output:
	// Aspirin
	// reduces
	// risk
	// stroke
}

func ExampleParser_Stream() {
	parser, err := stemma.English()
	if err != nil {
		log.Fatal(err)
	}
	source := stemma.Source{Reader: strings.NewReader("Birds sing.\nWe left early.\n"), Format: stemma.Lines}
	err = parser.Stream(context.Background(), source, func(sentences []*stemma.Sentence) error {
		for _, sentence := range sentences {
			fmt.Println(sentence.Word(sentence.Root()).Lemma)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// sing
	// leave
}

func ExampleTrain() {
	parser, err := stemma.Train(context.Background(), stemma.Training{
		Train:  []string{"data/sample/train.conllu"},
		Preset: stemma.Fast,
		Epochs: 20,
	})
	if err != nil {
		log.Fatal(err)
	}
	sentence, err := parser.ParseWords(context.Background(), []string{"The", "cat", "sleeps", "."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sentence.Heads())
	// Output: [2 3 0 3]
}
