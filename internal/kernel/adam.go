package kernel

import "math"

// AdamStep holds the coefficients of one optimizer step.
type AdamStep struct{ GradientScale, Beta1, Beta2, Rate, Epsilon, Shrink float32 }

// Adam moves mean and variance towards g and g², where g = GradientScale·gradient,
// and sets w = Shrink·w − Rate·mean/(√variance + Epsilon). Averages below 1e-30
// become zero, so that they never decay into denormals.
func Adam(w, gradient, mean, variance []float32, s *AdamStep) {
	require(len(w) == len(gradient) && len(w) == len(mean) && len(w) == len(variance))
	adam(w, gradient, mean, variance, s.GradientScale, s.Beta1, s.Beta2, s.Rate, s.Epsilon, s.Shrink)
}

func adamGo(weights, gradient, mean, variance []float32, gradientScale, beta1, beta2, rate, epsilon, shrink float32) {
	for i, w := range weights {
		g := gradientScale * gradient[i]
		m, v := movingAverage(mean[i], g, beta1), movingAverage(variance[i], g*g, beta2)
		mean[i], variance[i] = m, v
		weights[i] = shrink*w - rate*(m/(float32(math.Sqrt(float64(v)))+epsilon))
	}
}

func movingAverage(old, x, beta float32) float32 {
	const smallestMoment = 1e-30
	v := beta*old + (1-beta)*x
	if math.Abs(float64(v)) < smallestMoment {
		return 0
	}
	return v
}
