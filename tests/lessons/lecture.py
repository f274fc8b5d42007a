"""Formulas as lecturers write them."""

FORMULAS = [
    r"\begin{aligned} a &= 1 \\ bb + c &= -22 \\ &\le x_i^2 \end{aligned}",
    r"f(x) = \begin{cases} x & \text{if } x > 0 \\ -0.01 x & \text{otherwise} \end{cases}",
    r"\begin{pmatrix} 1 & 20 \\ -3 & 4 \end{pmatrix} \begin{bmatrix} x_1 \\ \vdots \\ x_n \end{bmatrix}",
    r"\left[\begin{array}{lr|c} 1 & 200 & a \\ \hline 300 & 4 & b \end{array}\right]",
    r"\mathbf{h} = \sigma(\mathbf{W}^\top \mathbf{x} + \mathbf{b}), \boldsymbol{\theta}, \bm{\Sigma x}",
    r"x \in \mathbb{R}^{n \times d}, \mathcal{L}, \mathcal{N}(\mu, \sigma^2), \mathbb{E}[X], \mathbb{1}",
    r"\boxed{w \leftarrow w - \eta \nabla_w L} \tag{3}",
    r"\hat\theta = \arg\max_\theta \sum_{i=1}^n \log p(y_i \mid x_i)",
    r"\operatorname{softmax}(z)_k = \frac{e^{z_k}}{\sum_j e^{z_j}} \ne \operatorname{sgn} x",
    r"\hat{y} \bar{x} \tilde{W} \vec{v} \dot{x} \ddot{q} \widehat{xyz} \overline{AB} \hat{\mathbf{y}}",
    r"\underbrace{(y - \hat y)^2}_{\text{error}} + \overbrace{\lambda \|w\|_2^2}^{\text{penalty}}",
    r"\frac{\partial L}{\partial w_{ij}^{(l)}} = \delta_i \, f'(z) g''_k |x| / 2",
    r"\left( \frac{a}{b} \right)^2 \Big[ \sqrt{v + \epsilon} \Big] \sqrt[3]{x} \binom{n}{k}",
    r"\int_0^1 f(x) \, \mathrm{d}x \overset{!}{=} \lim_{n \to \infty} \tfrac12 a_n",
    r"x \xrightarrow{\text{ReLU}} h \not\in \{1, \dots, K\} \prod_{\substack{i < j \\ j \ne 2}} p",
    r"D_{\mathrm{KL}}(p \,\|\, q) := \textcolor{blue}{a} \odot \cancel{b} \textbf{ so } 95\%",
    r"\left. \frac{dy}{dx} \right|_{x=0} \left\{ x \middle| \frac12 \right\} \left\| \frac{a}{b} \right\|",
    r"w \leftarrow w - \eta \frac{\hat m}{\sqrt{\hat v} + \epsilon}, \hat m = \frac{m}{1 - 0.9^t}",
]
